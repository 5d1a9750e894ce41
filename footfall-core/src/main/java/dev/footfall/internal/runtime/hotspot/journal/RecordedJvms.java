package dev.footfall.internal.runtime.hotspot.journal;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.model.GivenName;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import java.util.ArrayList;
import java.util.List;

/** The code that the JVMs of a recording had, and when. Immutable. */
public final class RecordedJvms {
  record Load(int pid, long time, Mapping mapping) {}

  private final List<Load> loads;

  private final List<GivenName> threads;

  private RecordedJvms(List<Load> loads, List<GivenName> threads) {
    this.threads = threads;
    this.loads = loads;
  }

  public static RecordedJvms of(PerfData recording, Diagnostics diagnostics) {
    RecordedJvms jvms = read(JournalRecords.unwrap(recording, diagnostics), diagnostics);
    for (Event event : jvms.isEmpty() ? List.<Event>of() : recording.events()) {
      if (event.attr().samples(SampleField.CALLCHAIN)
          && !event.attr().samples(SampleField.STACK_USER)
          // A size with no copy in the samples marks call chains that the recorder unwound.
          && event.attr().userStackSize() == 0) {
        diagnostics.warn(
            recording.name()
                + ": frame pointers give no interpreted Java frames, and compiled ones only under"
                + " -XX:+PreserveFramePointer; record without --call-graph fp");
      }
    }
    return jvms;
  }

  /** Reads what a {@link JournalWriter} wrote. */
  public static RecordedJvms read(Bytes journal, Diagnostics diagnostics) {
    List<GivenName> threads = new ArrayList<>();
    List<Load> loads = JournalReader.read(journal, threads::add, diagnostics);
    return new RecordedJvms(loads, List.copyOf(threads));
  }

  public List<GivenName> threadNames() {
    return threads;
  }

  public boolean isEmpty() {
    return loads.isEmpty() && threads.isEmpty();
  }

  /** Adds the compiled code and the bytecode, so that frames in them get names. */
  public void addTo(CodeImageBuilder image) {
    for (Load load : loads) {
      if (load.mapping.executable()) {
        image.load(load.pid, load.time, load.mapping);
      }
    }
  }

  /**
   * An image for unwinding. It has the JVMs' code alone, so that a JIT dump of the same process
   * hides nothing, and it maps each {@link Bytecodes#handle} to its method.
   */
  public CodeImage unwindingImage() {
    CodeImageBuilder image = new CodeImageBuilder();
    for (Load load : loads) {
      Mapping mapping =
          load.mapping.object() instanceof Bytecodes method
              ? Mapping.of(method.handle(), 1, method, 0, false)
              : load.mapping;
      image.load(load.pid, load.time, mapping);
    }
    return image.build();
  }
}
