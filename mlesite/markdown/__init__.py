"""Markdown to a Lesson: its formulas with their places and premises, and its blocks.

`text.py` and then `read.py` take the stages in order:

    includes.py   the files that it includes, and its grid_tables.py, are written out in place
    front.py      the front matter, through yaml_values.py; data.py reads the lists that it names
    document.py   spans.py finds the maths, with delimiters.py and marks.py, and other tools' mentions.py and
                  prose_latex.py; pieces.py sets them aside, and syntax/ parses the rest;
                  comments.py and hidden_blocks.py take out what conditions.py says is not to be published
    formulas.py   typesetter.py typesets each, positions.py says where it stands, prose_relations.py what the words
                  beside it say, and reach.py which premises hold there
    labels.py     ids and references; addresses.py has the links, and bibliography.py the citations
    fragments.py  the HTML, with blocks/ to read each kind of block
"""
