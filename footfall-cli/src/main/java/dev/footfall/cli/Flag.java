package dev.footfall.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;

/** An option or an operand with one value, which is its default until a command line is parsed. */
final class Flag<T extends @Nullable Object> {
  private final ArgSpec argument;

  Flag(ArgSpec argument) {
    this.argument = argument;
  }

  T get() {
    return argument.getValue();
  }
}
