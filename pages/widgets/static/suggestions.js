function connectSuggestions(root, shown) {}
