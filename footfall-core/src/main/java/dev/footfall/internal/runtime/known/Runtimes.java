package dev.footfall.internal.runtime.known;

import dev.footfall.CostKind;
import dev.footfall.FootfallException;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.jitdump.CodeHistory;
import dev.footfall.internal.jitdump.DumpDialect;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.jitdump.JitName;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.runtime.AllocationProbe;
import dev.footfall.internal.runtime.AllocationSource;
import dev.footfall.internal.runtime.Allocations;
import dev.footfall.internal.runtime.CallingConvention;
import dev.footfall.internal.runtime.CostKinds;
import dev.footfall.internal.runtime.FrameRole;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.PlaceNumbers;
import dev.footfall.internal.runtime.RecordedRuntime;
import dev.footfall.internal.runtime.cpython.CPythonRuntime;
import dev.footfall.internal.runtime.dart.DartRuntime;
import dev.footfall.internal.runtime.go.GoRuntime;
import dev.footfall.internal.runtime.hotspot.entry.HotSpotRuntime;
import dev.footfall.internal.runtime.v8.V8Runtime;
import dev.footfall.internal.symbols.Binary;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The runtimes that footfall knows. */
public final class Runtimes {
  /** Where two would answer, the earlier one counts. */
  public static final List<LanguageRuntime> ALL =
      List.of(
          new V8Runtime(),
          new CPythonRuntime(),
          new HotSpotRuntime(),
          new GoRuntime(),
          new DartRuntime());

  private Runtimes() {}

  /** A class of its own, so that only a job that reads a dump loads the dialects. */
  private static final class Dialects {
    static final List<DumpDialect> ALL = answers(LanguageRuntime::dumpDialect);
  }

  private static final class Costs {
    static final List<CostKinds> ALL = answers(LanguageRuntime::costKinds);
  }

  public static @Nullable LanguageRuntime startedBy(Invocation command) {
    for (LanguageRuntime runtime : ALL) {
      if (runtime.isStartedBy(command)) {
        return runtime;
      }
    }
    return null;
  }

  /** The parts of those runtimes that have one in a recording. */
  public static List<RecordedRuntime> read(PerfData recording, Diagnostics diagnostics) {
    return answers(runtime -> runtime.read(recording, diagnostics));
  }

  /** A dump's functions, read with every runtime's {@link DumpDialect}. */
  public static CodeHistory historyOf(JitDump dump, Diagnostics diagnostics) {
    return CodeHistory.of(dump, Dialects.ALL, diagnostics);
  }

  /** See {@link JitName#withoutTier}. */
  public static String withoutTier(String function) {
    return JitName.withoutTier(function, Dialects.ALL);
  }

  /** See {@link LanguageRuntime#roleOf}. */
  public static FrameRole roleOf(String function, CodeFile file) {
    for (LanguageRuntime runtime : ALL) {
      FrameRole role = runtime.roleOf(function, file);
      if (role != FrameRole.PROGRAM) {
        return role;
      }
    }
    return FrameRole.PROGRAM;
  }

  /** Null unless a function or a thread of this name does a runtime's own work. */
  public static @Nullable CostKind costKindOf(String name) {
    for (CostKinds runtime : Costs.ALL) {
      CostKind kind = runtime.of(name);
      if (kind != null) {
        return kind;
      }
    }
    return null;
  }

  /** See {@link LanguageRuntime#stableName}. */
  public static String stableName(String function) {
    String stable = function;
    for (LanguageRuntime runtime : ALL) {
      stable = runtime.stableName(stable);
    }
    return stable;
  }

  /** {@link CodeObject#whyUnnamed}, with each runtime's cure if the code is generated. */
  public static String whyUnnamed(CodeObject code) {
    if (!(code instanceof AnonymousMemory memory && memory.holdsCode())) {
      return code.whyUnnamed();
    }
    return code.whyUnnamed()
        + ("; have the runtime write one (" + join(LanguageRuntime::dumpCommand, ", ") + "),")
        + (" or record "
            + join(LanguageRuntime::namedByRecorder, " or ")
            + " with footfall itself");
  }

  public static List<CallingConvention> conventionsIn(Binary binary, Isa isa) {
    return answers(runtime -> runtime.conventionIn(binary, isa));
  }

  public static List<AllocationSource> allocationSources() {
    return answers(LanguageRuntime::allocationSource);
  }

  /** The probe that a user means by the name of a place, or null. */
  public static @Nullable AllocationProbe allocationProbe(String place) {
    for (AllocationProbe probe : answers(LanguageRuntime::allocationProbe)) {
      if (probe.isNamed(place)) {
        return probe;
      }
    }
    return null;
  }

  /** Null unless the events are the hits of a runtime's {@link AllocationProbe}. */
  public static @Nullable Allocations allocationsIn(
      PerfData recording, List<Event> events, PlaceNumbers places, Diagnostics diagnostics) {
    for (AllocationProbe probe : answers(LanguageRuntime::allocationProbe)) {
      Allocations allocations = probe.readHits(recording, events, places, diagnostics);
      if (allocations != null) {
        return allocations;
      }
    }
    return null;
  }

  /** The failure for a user who wants an event weighed in bytes that has none. */
  public static FootfallException noAllocations(String recording, String event) {
    List<String> examples =
        answers(LanguageRuntime::allocationProbe).stream().map(AllocationProbe::example).toList();
    return new FootfallException(
        (recording + ": " + event + " records no allocations, so it cannot be weighed in bytes;")
            + (" see '" + String.join("' or '", examples) + "'"));
  }

  private static String join(Function<LanguageRuntime, @Nullable String> question, String between) {
    return String.join(between, answers(question));
  }

  /** Asks every runtime, and leaves out those that have no answer. */
  private static <T> List<T> answers(Function<LanguageRuntime, @Nullable T> question) {
    List<T> answers = new ArrayList<>();
    for (LanguageRuntime runtime : ALL) {
      T answer = question.apply(runtime);
      if (answer != null) {
        answers.add(answer);
      }
    }
    return answers;
  }
}
