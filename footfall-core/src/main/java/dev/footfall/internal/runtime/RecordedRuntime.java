package dev.footfall.internal.runtime;

import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.model.GivenName;
import dev.footfall.internal.unwind.Abi;
import dev.footfall.internal.unwind.FrameStepper;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One runtime's part in one recording. Thread-safe. */
public interface RecordedRuntime {
  /** Adds the code that no file holds, so that frames in it get names. */
  default void addTo(CodeImageBuilder image) {}

  /** What it calls its threads, where the kernel has less. */
  default List<GivenName> threadNames() {
    return List.of();
  }

  /** Makes the stepper for one thread's unwinder. Null if its frames need none. */
  default @Nullable FrameStepper newStepper(Abi abi) {
    return null;
  }
}
