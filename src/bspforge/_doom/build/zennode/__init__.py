"""ZenNode's and ZokumBSP's command line, translated into build options."""
