package dev.footfall.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** An input that tells where a CPU went, and leaves the binaries as they are. */
interface EventTarget extends Target {
  @Override
  default List<String> unwatched() {
    return List.of("bytes", "demangle", "dwarf", "elf", "isa", "symbols", "flow.graph", "export");
  }

  /** This host's kernel symbols would take longer to read than all the rest. */
  default List<Object> symbolOptions(Workspace workspace) throws IOException {
    Path kallsyms = workspace.file("kallsyms");
    if (!Files.exists(kallsyms)) {
      Files.writeString(kallsyms, "ffffffff81000000 T _text\nffffffff81001000 T schedule\n");
    }
    return List.of(workspace.symbolOptions(), "--kallsyms", kallsyms);
  }
}
