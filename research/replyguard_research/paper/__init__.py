"""The system of Ashraf, Zubiaga and Gelbukh (2021), "Abusive language detection in YouTube comments
leveraging replies as conversational context", PeerJ Computer Science 7:e742."""
