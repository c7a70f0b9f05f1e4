"""Every page of every edition, with its chapter and address."""
