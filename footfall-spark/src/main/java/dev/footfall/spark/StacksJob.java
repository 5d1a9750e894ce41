package dev.footfall.spark;

import picocli.CommandLine.Command;

/** Writes a fleet's stacks as Parquet, for {@code spark-submit}. */
@Command(
    name = "StacksJob",
    description = "Write the stacks of recordings into a new directory, as Parquet, by day.")
public final class StacksJob extends FleetJob {
  StacksJob() {}

  /** Exits with 1 if it fails, and with 2 for wrong arguments. */
  public static void main(String[] arguments) {
    new StacksJob().submit(arguments);
  }

  @Override
  String write(FleetReader reader) {
    reader.writeStacks(inputs, output);
    return "";
  }
}
