"""Long work for a page: cached, done by a worker, with progress and Stop."""
