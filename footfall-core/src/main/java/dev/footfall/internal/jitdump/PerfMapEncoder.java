package dev.footfall.internal.jitdump;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.diagnostics.Text;

/** Writes a perf map, which holds nothing but each place where a function has been. */
record PerfMapEncoder() implements DumpEncoder {
  @Override
  public void open(ByteSink out) {}

  @Override
  public void event(CodeEvent event, ByteSink out) {
    if (!(event instanceof CodeEvent.Unloaded)) {
      String name = event.function().name();
      String line =
          Long.toHexString(event.address())
              + ' '
              + Long.toHexString(event.function().size())
              + ' '
              + (name.isBlank() ? "?" : Text.printable(name)) // a line end would forge an entry
              + '\n';
      out.bytes(line.getBytes(UTF_8));
    }
  }

  @Override
  public void lines(CodeEvent.Loaded function, ByteSink out) {}

  @Override
  public void close(long time, ByteSink out) {}
}
