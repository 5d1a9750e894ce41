package dev.footfall.cli;

/** Starts the command. */
public final class Main {
  private Main() {}
}
