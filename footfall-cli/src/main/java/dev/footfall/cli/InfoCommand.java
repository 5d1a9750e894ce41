package dev.footfall.cli;

import dev.footfall.recordings.Inventory;
import dev.footfall.recordings.InventoryFormat;
import dev.footfall.recordings.InventoryReader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "info",
    description = "Describe a recording: its machine, events, commands, files and losses.",
    footer = {"  footfall info perf.data", "  footfall info --json | jq .lost"})
final class InfoCommand extends Subcommand {
  @Mixin InputFlags input = new InputFlags();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Mixin OutputFlag output = new OutputFlag();

  @Mixin ThreadsFlag threads = new ThreadsFlag();

  @Override
  int run(Console console) {
    Inventory inventory = new InventoryReader().threads(threads.count()).read(input.file());
    InventoryFormat format = json ? InventoryFormat.JSON : InventoryFormat.TEXT;
    writeResult(console, output.file, format, inventory::write, inventory::write);
    return Main.DONE;
  }
}
