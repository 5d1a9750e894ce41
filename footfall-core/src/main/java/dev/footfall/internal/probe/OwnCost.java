package dev.footfall.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.linux.Descriptor;
import dev.footfall.internal.linux.Syscall;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.TracepointFormat;
import dev.footfall.internal.probe.plan.Opcodes;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * What a hit costs on this machine, in nanoseconds. A call's time holds the second half of one hit
 * and the first half of another, and so about one hit of the kind that is on its entry.
 */
record OwnCost(long emulated, long stepped) {
  static final OwnCost UNKNOWN = new OwnCost(0, 0);

  private static final int CALLS = 200;
  private static final int CLOSE_ON_EXEC = 1;
  private static final int OWN_THREAD = 0;
  private static final int ANY_CPU = -1;

  /** Probes two empty functions in this process. {@link #UNKNOWN} if that is not allowed. */
  static OwnCost measure(Isa isa) {
    String event = Groups.forNewRun() + "/own_cost";
    byte[] specimen = Opcodes.specimen(isa);
    try (Arena arena = Arena.ofConfined();
        Tracefs tracefs = Tracefs.open();
        Descriptor file = fileInMemory(arena)) {
      file.writeAt(0, specimen);
      int protection = Descriptor.PROT_READ | Descriptor.PROT_EXEC;
      MemorySegment code = file.map(0, specimen.length, protection, Descriptor.MAP_PRIVATE, arena);
      try {
        for (int offset : new int[] {Opcodes.EMULATED_OFFSET, Opcodes.STEPPED_OFFSET}) {
          tracefs.command(
              "cannot define a probe",
              "p:" + event + " /proc/self/fd/" + file.number() + ":" + Text.hex(offset));
        }
        long id = TracepointFormat.parse(tracefs.read("events/" + event + "/format")).id();
        return measure(code, new AttrBuilder(EventAttr.TYPE_TRACEPOINT, id).toArray());
      } finally {
        Groups.remove(tracefs, event);
      }
    } catch (FootfallException e) {
      return UNKNOWN;
    }
  }

  @SuppressWarnings("restricted")
  private static OwnCost measure(MemorySegment code, byte[] attr) {
    MethodHandle call = Linker.nativeLinker().downcallHandle(FunctionDescriptor.ofVoid());
    MemorySegment emulated = code.asSlice(Opcodes.EMULATED_OFFSET);
    MemorySegment stepped = code.asSlice(Opcodes.STEPPED_OFFSET);
    long unprobed = shortestCall(call, emulated);
    try (Descriptor _ = Descriptor.openPerfEvent("a probe", attr, OWN_THREAD, ANY_CPU)) {
      return new OwnCost(
          Math.max(0, shortestCall(call, emulated) - unprobed),
          Math.max(0, shortestCall(call, stepped) - unprobed));
    }
  }

  private static long shortestCall(MethodHandle call, MemorySegment function) {
    long shortest = Long.MAX_VALUE;
    for (int i = 0; i < CALLS; i++) {
      long start = System.nanoTime();
      try {
        call.invokeExact(function);
      } catch (Throwable e) {
        throw new IllegalStateException("an empty function failed", e);
      }
      shortest = Math.min(shortest, System.nanoTime() - start);
    }
    return shortest;
  }

  private static Descriptor fileInMemory(Arena arena) {
    long name = arena.allocateFrom("footfall", UTF_8).address();
    long number = Syscall.MEMFD_CREATE.call("cannot make a file in memory", name, CLOSE_ON_EXEC);
    return new Descriptor("a file in memory", (int) number);
  }
}
