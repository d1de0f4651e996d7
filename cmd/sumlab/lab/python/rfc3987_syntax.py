"""Hides the package of this name from the scripts in this folder.

Jupyter imports jsonschema, which imports that package if it can, to check a kind of address that no notebook has.
The package builds its parsers as it loads, which takes four fifths of the time that a script needs to start.
"""

raise ImportError(__doc__)
