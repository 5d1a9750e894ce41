package dev.footfall.internal.capture.wall;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.capture.events.CallGraph;
import dev.footfall.internal.capture.stacks.LiveUnwinder;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.stacks.WallState;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.LiveRecords;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RegisterSample;
import dev.footfall.internal.unwind.Abi;
import dev.footfall.internal.unwind.StackFrame;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Reads the stacks of blocked threads from {@code /proc}, and unwinds them as samples are. */
final class StackReader {

  /** One refusal may be a process that is just ending. */
  private static final int REFUSALS_WORTH_TELLING = 20;

  enum Finding {
    COPIED,
    RECALLED,
    RUNNING,
    FORBIDDEN,
    GONE
  }

  /** All that was read of one thread, during {@code [from, until]}. */
  private record Copy(
      Life life,
      BlockedCall call,
      WallState why,
      BlockedStack stack,
      String kernelFrames,
      long from,
      long until) {}

  private final DeclaredEvent event;
  private final LiveUnwinder unwinder;
  private final CallFiles files = new CallFiles();
  private final KernelStacks kernel;
  private final LiveRecords raw;
  private final LiveRecords stored;
  private final List<Copy> copies = new ArrayList<>();
  private long refusals;
  private int refusedProcess;

  StackReader(DeclaredEvent event, LiveUnwinder unwinder, boolean samplesKernel) {
    kernel = new KernelStacks(samplesKernel);
    this.event = event;
    this.unwinder = unwinder;
    stored = new LiveRecords(List.of(event));
    raw =
        new LiveRecords(
            List.of(new DeclaredEvent(event.name(), event.attr().forKernel(), event.ids())));
  }

  /**
   * Copies a thread's stack if it is blocked.
   *
   * @param mayRecall whether to save that, if its pool knows a stack with the same outline
   */
  Finding copy(Life life, boolean mayRecall) {
    long from = System.nanoTime();
    String line = files.read(life);
    if (line == null) {
      if (!new File(CallFiles.directoryOf(life)).exists()) {
        return Finding.GONE;
      }
      refusals++;
      refusedProcess = life.pid;
      return Finding.FORBIDDEN;
    }
    BlockedCall call = BlockedCall.parse(line);
    if (call == null) {
      return Finding.RUNNING;
    } else if (call.sp() == 0 && call.number() < 0) {
      return Finding.GONE; // a main thread that has exited before the others
    }
    // An interpreter's frames may differ under one outline, and are read only when it is unwound.
    boolean isWoven = unwinder.hasWovenFrames(life.pid);
    WallStack known = mayRecall && !isWoven ? life.pool.recall(life.outlineOf(call), from) : null;
    if (known != null) {
      life.read(known, from, System.nanoTime());
      return Finding.RECALLED;
    }
    String task = CallFiles.directoryOf(life);
    BlockedStack stack = new BlockedStack(unwinder, life.pid, call.sp(), life.stackTop);
    WallState why = call.reason(task);
    String kernelFrames = kernel.read(task, why);
    long until = kernelFrames.isEmpty() ? stack.readAt() : System.nanoTime();
    copies.add(new Copy(life, call, why, stack, kernelFrames, from, until));
    if (isWoven) {
      unwindCopies();
    }
    return Finding.COPIED;
  }

  /** Gives each thread that was copied its stack. A runtime then checks its code once for all. */
  void unwindCopies() {
    for (Copy copy : copies) {
      WallStack stack = copy.call.sp() == 0 ? WallStack.nowhere(copy.why) : unwind(copy);
      if (!copy.kernelFrames.isEmpty()) {
        stack = kernel.addTo(stack, copy.kernelFrames);
      }
      long readAt =
          unwinder.hasWovenFrames(copy.life.pid) ? System.nanoTime() : copy.stack.readAt();
      copy.life.read(stack, copy.from, Math.max(copy.until, readAt));
      copy.life.stackTop = copy.stack.top();
      copy.life.pool.remember(copy.life.outlineOf(copy.call), stack, copy.from);
    }
    copies.clear();
  }

  void forget(Life life) {
    files.forget(life.tid);
  }

  /** Closes its files, and tells of threads that it could not read. */
  void finish(Diagnostics diagnostics) {
    files.close();
    if (refusals >= REFUSALS_WORTH_TELLING) {
      diagnostics.warn(
          ("process " + refusedProcess + ": its waits have no stacks, as this user may not trace")
              + " it; have footfall start the program, or record as root or with CAP_SYS_PTRACE");
    }
  }

  private WallStack unwind(Copy copy) {
    Abi abi = CallGraph.abi();
    long pc = copy.call.pc();
    long firstArgument = copy.call.number() < 0 ? StackFrame.UNKNOWN : copy.call.firstArgument();
    ByteSink sample = RegisterSample.begin();
    sample.u64(event.ids().getFirst()).u64(pc).u32(copy.life.pid).u32(copy.life.tid).u64(copy.from);
    sample.zeros(2 * Long.BYTES); // the state and the period
    long[] registers = abi.registersWithOnly(copy.call.sp(), pc, firstArgument);
    PerfRecord record = raw.moveTo(RegisterSample.finish(sample, registers), 0);
    stored.moveTo(unwinder.unwind(record, raw.sample(), copy.stack), 0);
    return WallStack.of(copy.why, stored.sample());
  }
}
