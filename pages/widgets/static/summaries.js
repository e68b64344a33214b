function connectSummaries(root, shown) {}
