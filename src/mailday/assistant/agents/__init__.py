"""From a question to an answer: router, task graph, agents, curator and, with a model, a tool loop."""
