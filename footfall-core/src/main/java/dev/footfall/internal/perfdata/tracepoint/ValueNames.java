package dev.footfall.internal.perfdata.tracepoint;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Text;
import java.util.ArrayList;
import java.util.List;

/** The table of a {@code __print_symbolic} or {@code __print_flags}. */
final class ValueNames {
  private record Entry(long value, String name) {}

  private final List<Entry> entries = new ArrayList<>();

  /** An entry that is not constant is left out, so its value is shown as a number. */
  void add(PrintArgument value, PrintArgument name) {
    try {
      if (name.value(Bytes.EMPTY) instanceof String text) {
        entries.add(new Entry(value.number(Bytes.EMPTY), text));
      }
    } catch (PrintArgument.Unsupported | MalformedException _) {
      // It names an enumerator or a field.
    }
  }

  String nameOf(long value) {
    for (Entry entry : entries) {
      if (entry.value() == value) {
        return entry.name();
      }
    }
    return Text.hex(value);
  }

  String flagsIn(long value, String separator) {
    List<String> names = new ArrayList<>();
    long rest = value;
    for (Entry entry : entries) {
      if (entry.value() != 0 && (rest & entry.value()) == entry.value()) {
        names.add(entry.name());
        rest &= ~entry.value();
      }
    }
    if (rest != 0) {
      names.add(Text.hex(rest));
    }
    return String.join(separator, names);
  }
}
