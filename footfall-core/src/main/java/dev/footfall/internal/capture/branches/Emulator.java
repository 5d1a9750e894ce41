package dev.footfall.internal.capture.branches;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.capture.stops.StoppedThread;
import dev.footfall.internal.isa.x86.Burst;
import dev.footfall.internal.isa.x86.CodeCache;
import dev.footfall.internal.isa.x86.Interpreter;
import dev.footfall.internal.isa.x86.SavedRegisters;
import dev.footfall.internal.linux.ProcessMaps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An interpreter, with what it has learnt of the latest processes. It does one burst at a time. */
final class Emulator {
  /** Bursts start in proportion to time and not to branches. Long ones even that out. */
  private static final int BURST_LENGTH = 900;

  private static final int MAX_PROCESSES = 16;

  private static final class Program {
    final CodeCache code = new CodeCache();
    List<ProcessMaps.Region> regions = List.of();
  }

  private record Result(Program program, Burst burst, EndState end) {}

  private final Interpreter interpreter = new Interpreter();
  private final SequencedMap<Integer, Program> programs = new LinkedHashMap<>();
  private final byte[] stack = new byte[EndState.LARGEST_COPY];
  private final Consumer<StoppedThread> onNewCode;
  private @Nullable Result latest;

  Emulator(Consumer<StoppedThread> onNewCode) {
    this.onNewCode = onNewCode;
  }

  Emulator warmedUp() {
    interpreter.warmUp();
    return this;
  }

  /** Does all that needs the thread to stand still. */
  void interpret(StoppedThread thread) {
    Program program = programOf(thread.pid());
    SavedRegisters start = new SavedRegisters(thread.registers(), thread.extendedRegisters());
    Burst burst = interpreter.lookAhead(start, thread::read, program.code, BURST_LENGTH);
    latest = new Result(program, burst, new EndState(thread, interpreter, stack));
  }

  Burst burst() {
    return Objects.requireNonNull(latest).burst;
  }

  /** Of the latest burst. */
  BurstSample sampleOf(StoppedThread thread) {
    Result result = Objects.requireNonNull(latest);
    Burst burst = result.burst;
    if (result.program.code.takeMetNewCode()) {
      readMappings(thread, result.program);
    }
    LongArrayList branches = new LongArrayList(2 * burst.branchCount());
    for (int i = burst.branchCount() - 1; i >= 0; i--) {
      branches.add(burst.from(i), burst.to(i));
    }
    LongArrayList reads = new LongArrayList();
    for (int i = 0; i < burst.loadCount(); i++) {
      if (looksLikeVtableRead(result.program.regions, burst.loadAddress(i), burst.loadValue(i))) {
        reads.add(burst.loadInstruction(i), burst.loadAddress(i));
      }
    }
    return new BurstSample(
        thread.pid(), thread.tid(), thread.time(), thread.period(), branches, reads, result.end);
  }

  private Program programOf(int pid) {
    Program known = programs.get(pid);
    Program program = known != null ? known : new Program();
    programs.putLast(pid, program);
    if (programs.size() > MAX_PROCESSES) {
      programs.pollFirstEntry();
    }
    return program;
  }

  private void readMappings(StoppedThread thread, Program program) {
    List<ProcessMaps.Region> regions;
    try {
      regions = ProcessMaps.read(thread.tid()).regions();
    } catch (FootfallException gone) {
      return;
    }
    boolean changed = !codeIn(regions).equals(codeIn(program.regions));
    program.regions = regions;
    if (changed) {
      onNewCode.accept(thread);
    }
  }

  private static List<ProcessMaps.Region> codeIn(List<ProcessMaps.Region> regions) {
    return regions.stream().filter(ProcessMaps.Region::isExecutable).toList();
  }

  /** A pointer to code, from a file's data. Symbols later tell vtables from other such tables. */
  private static boolean looksLikeVtableRead(
      List<ProcessMaps.Region> regions, long address, long value) {
    ProcessMaps.Region target = find(regions, value);
    ProcessMaps.Region table =
        target != null && target.isExecutable() ? find(regions, address) : null;
    return table != null && table.isFile();
  }

  private static ProcessMaps.@Nullable Region find(List<ProcessMaps.Region> regions, long address) {
    int low = 0;
    for (int high = regions.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (Long.compareUnsigned(regions.get(middle).end(), address) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < regions.size() && regions.get(low).contains(address) ? regions.get(low) : null;
  }
}
