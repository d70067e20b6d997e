"""What several tests share: maps, judges, engines and fixtures."""
