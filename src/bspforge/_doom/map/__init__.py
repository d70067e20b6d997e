"""The editable map, its codecs, the files that hold maps, and their art."""
