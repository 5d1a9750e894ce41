package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.RecordedRuntime;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.internal.unwind.Abi;
import dev.footfall.internal.unwind.Cut;
import dev.footfall.internal.unwind.CutCauses;
import dev.footfall.internal.unwind.FrameStepper;
import dev.footfall.internal.unwind.LeafCallers;
import dev.footfall.internal.unwind.RuleBook;
import dev.footfall.internal.unwind.Unwinder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the threads that unwind one recording's stacks share. */
public final class Unwinding {
  private final CodeImage image;
  private final @Nullable RuleBook rules;
  private final List<RecordedRuntime> runtimes;

  Unwinding(
      PerfData data, CodeImage image, List<RecordedRuntime> runtimes, Diagnostics diagnostics) {
    this.image = image;
    this.runtimes = runtimes;
    Abi abi = abiOf(data, diagnostics);
    this.rules = abi == null ? null : new RuleBook(abi, diagnostics);
  }

  /** Null if the recording has no registers, or none that can be unwound. */
  @Nullable Unwinder newUnwinder() {
    if (rules == null) {
      return null;
    }
    List<FrameStepper> steppers = new ArrayList<>();
    for (RecordedRuntime runtime : runtimes) {
      FrameStepper stepper = runtime.newStepper(rules.abi);
      if (stepper != null) {
        steppers.add(stepper);
      }
    }
    return new Unwinder(image, rules, steppers);
  }

  /** Null where {@link #newUnwinder} is. */
  @Nullable LeafCallers newLeafCallers() {
    return rules == null ? null : new LeafCallers(image, rules);
  }

  /** The cause that a stored chain ends with. */
  static Cut cutNumbered(int number) {
    List<Cut> known = new ArrayList<>(CutCauses.ALL);
    for (LanguageRuntime runtime : Runtimes.ALL) {
      known.addAll(runtime.cuts());
    }
    for (Cut cut : known) {
      if (cut.number() == number) {
        return cut;
      }
    }
    return new Cut(number, Unwinder.End.FAILED, "only a newer footfall can tell the cause");
  }

  private static @Nullable Abi abiOf(PerfData data, Diagnostics diagnostics) {
    for (Event event : data.events()) {
      if (event.attr().samples(SampleField.STACK_USER)) {
        String machine = data.features().text(Features.ARCH);
        Abi abi =
            machine == null ? Abi.sampling(event.attr().userRegisterMask()) : Abi.named(machine);
        if (abi == null) {
          diagnostics.warn(
              data.name()
                  + ": only stacks of x86-64 and AArch64 can be unwound, so callers are missing;"
                  + " record with --call-graph fp");
        }
        return abi;
      }
    }
    String machine = data.features().text(Features.ARCH);
    Abi abi = machine == null ? null : Abi.named(machine);
    for (Event event : data.events()) {
      if (abi != null && (event.attr().userRegisterMask() & abi.linkMask()) != 0) {
        return abi;
      }
    }
    return null;
  }
}
