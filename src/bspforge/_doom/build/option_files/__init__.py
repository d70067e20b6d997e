"""The text files beside a WAD that steer its build: ZenNode's .zen and RMB's .rej."""
