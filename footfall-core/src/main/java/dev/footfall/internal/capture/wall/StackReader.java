package dev.footfall.internal.capture.wall;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.stacks.LiveUnwinder;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.model.stacks.WallState;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.unwind.Abi;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Reads the stacks of blocked threads from {@code /proc}, and unwinds them as samples are. */
final class StackReader {
  private static final int LONGEST_LINE = 256;
  private static final int SIZE_FIELD = 6;
  private static final int REGISTERS_OF_64_BITS = 2;

  /** One refusal may be a process that is just ending. */
  private static final int REFUSALS_WORTH_TELLING = 20;

  enum Finding {
    BLOCKED,
    RUNNING,
    FORBIDDEN,
    GONE
  }

  private record Copy(Life life, BlockedCall call, WallState why, BlockedStack stack, long from) {}

  private final DeclaredEvent event;
  private final LiveUnwinder unwinder;
  private final LiveRecords raw;
  private final LiveRecords stored;
  private final ByteSink sample = new ByteSink();
  private final List<Copy> copies = new ArrayList<>();
  private long refusals;
  private int refusedProcess;

  StackReader(DeclaredEvent event, LiveUnwinder unwinder) {
    this.event = event;
    this.unwinder = unwinder;
    stored = new LiveRecords(List.of(event));
    raw =
        new LiveRecords(
            List.of(new DeclaredEvent(event.name(), event.attr().forKernel(), event.ids())));
  }

  /** Copies a thread's stack if it is blocked. */
  Finding copy(Life life) {
    String task = "/proc/" + life.pid + "/task/" + life.tid;
    long from = System.nanoTime();
    byte[] line = KernelFiles.head(task + "/syscall", LONGEST_LINE);
    if (line == null) {
      if (!new File(task).exists()) {
        return Finding.GONE;
      }
      refusals++;
      refusedProcess = life.pid;
      return Finding.FORBIDDEN;
    }
    BlockedCall call = BlockedCall.parse(new String(line, US_ASCII));
    if (call == null) {
      return Finding.RUNNING;
    } else if (call.sp() == 0 && call.number() < 0) {
      return Finding.GONE; // a main thread that has exited before the others
    }
    BlockedStack stack = new BlockedStack(unwinder, life.pid, call.sp(), life.stackTop);
    copies.add(new Copy(life, call, call.reason(task), stack, from));
    return Finding.BLOCKED;
  }

  /** Gives each thread that was copied its stack. A runtime then checks its code once for all. */
  void unwindCopies() {
    for (Copy copy : copies) {
      WallStack stack = copy.call.sp() == 0 ? WallStack.nowhere(copy.why) : unwind(copy);
      copy.life.read(stack, copy.from, copy.stack.readAt());
      copy.life.stackTop = copy.stack.top();
    }
    copies.clear();
  }

  void tellOfRefusals(Diagnostics diagnostics) {
    if (refusals >= REFUSALS_WORTH_TELLING) {
      diagnostics.warn(
          ("process " + refusedProcess + ": its waits have no stacks, as this user may not trace")
              + " it; have footfall start the program, or record as root or with CAP_SYS_PTRACE");
    }
  }

  private WallStack unwind(Copy copy) {
    Abi abi = CallGraph.abi();
    long pc = copy.call.pc();
    sample.clear();
    sample.u32(RecordType.SAMPLE).u16(CpuMode.USER.misc()).u16(0);
    sample.u64(event.ids().getFirst()).u64(pc).u32(copy.life.pid).u32(copy.life.tid).u64(copy.from);
    sample.zeros(3 * Long.BYTES); // the state, the period, and the length of the kernel's chain
    sample.u64(REGISTERS_OF_64_BITS);
    for (long register : abi.registersWithOnly(copy.call.sp(), pc)) {
      sample.u64(register);
    }
    sample.u64(0).patch(SIZE_FIELD, sample.size(), Short.BYTES); // no copy inside the sample
    PerfRecord record = raw.moveTo(Bytes.of("a blocked thread", sample.toArray()), 0);
    stored.moveTo(unwinder.unwind(record, raw.sample(), copy.stack), 0);
    return WallStack.of(copy.why, stored.sample());
  }
}
