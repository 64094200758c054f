"""What passes between the stages. Frozen records, with no behaviour to speak of."""
