"""Auditing one clustering of one network: is it well connected, stable and better than chance?"""
