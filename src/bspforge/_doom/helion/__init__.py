"""Helion's languages: compatibility patches, and fonts."""
