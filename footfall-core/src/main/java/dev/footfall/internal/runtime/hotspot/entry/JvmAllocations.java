package dev.footfall.internal.runtime.hotspot.entry;

import dev.footfall.internal.capture.process.Executable;
import dev.footfall.internal.capture.process.Invocation;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.runtime.AllocationSource;
import dev.footfall.internal.runtime.Allocator;
import dev.footfall.internal.runtime.hotspot.HotSpot;
import dev.footfall.internal.runtime.hotspot.JvmAllocator;
import java.io.File;
import org.jspecify.annotations.Nullable;

/** Finds the allocator of a JVM. */
final class JvmAllocations implements AllocationSource {
  @Override
  public String title() {
    return "a JVM";
  }

  @Override
  public void check(Invocation command) {
    File library = JavaCommand.libraryBeside(new Executable(command.program()).real());
    if (library.isFile()) {
      JvmAllocator.check(library.toPath().normalize());
    }
  }

  @Override
  public @Nullable Allocator open(MmapRecord mapping) {
    return mapping.executable() && HotSpot.isJvmLibrary(mapping.path())
        ? new JvmAllocator(mapping)
        : null;
  }
}
