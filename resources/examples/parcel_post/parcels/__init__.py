"""Packs orders into parcels and prices their postage."""
