"""What passes between the stages: records, with no behaviour to speak of.

They are named tuples, which every build defines, hashes and unpickles several times faster than dataclasses.
"""
