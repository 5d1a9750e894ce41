package dev.footfall.cli;

import dev.footfall.recordings.Inventory;
import dev.footfall.recordings.InventoryFormat;
import dev.footfall.recordings.InventoryReader;

final class InfoCommand extends Subcommand {
  private final InputFlags input = include(new InputFlags());

  private final Flag<Boolean> json = option("--json").help("Print JSON.").asSwitch();

  private final OutputFlag output = include(new OutputFlag());

  private final ThreadsFlag threads = include(new ThreadsFlag());

  InfoCommand() {
    super("info", "Describe a recording: its machine, events, commands, files and losses.");
    examples("  footfall info perf.data", "  footfall info --json | jq .lost");
  }

  @Override
  int run(Console console) {
    Inventory inventory = new InventoryReader().threads(threads.count()).read(input.file());
    InventoryFormat format = json.get() ? InventoryFormat.JSON : InventoryFormat.TEXT;
    writeResult(console, output.file.get(), format, inventory::write, inventory::write);
    return Main.DONE;
  }
}
