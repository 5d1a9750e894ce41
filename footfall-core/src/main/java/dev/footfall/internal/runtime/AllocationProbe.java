package dev.footfall.internal.runtime;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.symbols.Binary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place in a runtime's binaries at which a probe sees allocations. */
public interface AllocationProbe {
  /** What users call the place. */
  String name();

  default boolean isNamed(String place) {
    return place.equals(name());
  }

  /** The command that records it, for a message. */
  String example();

  /** Its link-time address. Fails with the cure if the binary was built without it. */
  long address(Binary binary, Isa isa);

  /** What to fetch there, in the kernel's syntax. */
  List<String> arguments(Binary binary, Isa isa);

  /** What a recording keeps so that classes have names once the binary is gone. */
  byte[] classes(Binary binary, Isa isa);

  /** The number of the recording's feature section that holds the {@link #classes}. */
  int classesFeature();

  /** Null unless the events are this probe's hits, whether footfall or perf recorded them. */
  @Nullable Allocations readHits(
      PerfData recording, List<Event> events, PlaceNumbers places, Diagnostics diagnostics);
}
