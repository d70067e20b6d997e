"""What every game needs: errors, findings, archives and safe writes."""
