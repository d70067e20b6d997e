"""ZDBSP's command line, translated into build options."""
