"""What every other package rests on: frozen types, settings, errors, days and instants."""
