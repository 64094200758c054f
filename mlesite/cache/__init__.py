"""Results that are kept between builds."""
