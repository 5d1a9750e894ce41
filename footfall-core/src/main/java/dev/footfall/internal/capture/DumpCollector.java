package dev.footfall.internal.capture;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.FootfallException;
import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.StoredChain;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.runtime.RuntimeHook;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Copies the JIT dumps that we asked a runtime for into the recording, and then removes them. */
final class DumpCollector implements RecordObserver {
  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final RuntimeHook hook;
  private final Diagnostics diagnostics;
  private final Map<String, CopiedDump> copied = new HashMap<>();
  private final Set<Integer> running = ConcurrentHashMap.newKeySet();

  /**
   * The parent of each process that has run no exec since its fork, and so has the parent's code.
   */
  private final Map<Integer, Integer> parents = new HashMap<>();

  /** Their dumps go at a later sweep, since their last samples may still be on the way. */
  private final Set<Integer> ended = new HashSet<>();

  /** The addresses in each process's samples that its dump has not been told of. */
  private final IntObjectHashMap<LongHashSet> sampled = new IntObjectHashMap<>();

  /** Whether a report will look for code only at the addresses in the samples' call chains. */
  private boolean onlySampled;

  private long lastSweep = System.nanoTime();
  private @Nullable RecordingFile recording;

  /** What the command opens before its hook runs. It stays there if that never runs. */
  private @Nullable File unmoved;

  DumpCollector(RuntimeHook hook, Diagnostics diagnostics) {
    this.hook = hook;
    this.diagnostics = diagnostics;
  }

  Child follow(Child child) {
    running.add(child.pid());
    unmoved = hook.earlyDump(child.pid());
    child.whenEnded(this::removeHookIfUnused);
    return child;
  }

  @Override
  public void start(RecordingFile file) {
    recording = file;
    EventAttr first = file.encoder(0).attr();
    onlySampled = first.isUnwound() && !first.samples(SampleField.BRANCH_STACK);
  }

  @Override
  public void sideband(PerfRecord record) {
    if (record.type() == RecordType.FORK) {
      TaskRecord task = TaskRecord.read(record);
      running.add(task.pid());
      ended.remove(task.pid());
      if (task.pid() != task.parentPid()) {
        parents.put(task.pid(), task.parentPid());
      }
    } else if (record.type() == RecordType.COMM && CommRecord.read(record).exec()) {
      parents.remove(CommRecord.read(record).pid());
    }
  }

  @Override
  public boolean wantsSamples() {
    return onlySampled;
  }

  @Override
  public void sample(Sample sample) {
    Integer pid = sample.pid();
    // A chain of reused ids may lead in a circle.
    for (int left = parents.size(); pid != null && left >= 0; left--, pid = parents.get(pid)) {
      LongHashSet addresses = sampled.get(pid);
      if (addresses == null) {
        addresses = new LongHashSet();
        sampled.put(pid, addresses);
      }
      addresses.add(sample.ip());
      // The first address after a marker is a leaf. The others are just behind their calls.
      for (int i = 1; i < sample.callChainLength(); i++) {
        long address = sample.callChain(i);
        if (address > 0 && !StoredChain.isCut(address)) {
          addresses.add(sample.callChain(i - 1) < 0 ? address : address - 1);
        }
      }
    }
  }

  @Override
  public void endRound(ByteSink additions) {
    for (File dump : dumps()) {
      CopiedDump copy = copied.get(dump.getName());
      copySome(dump, copy == null ? 0 : copy.readableOf(dump.length()), additions);
    }
    if (System.nanoTime() - lastSweep > SWEEP_NANOS) {
      lastSweep = System.nanoTime();
      removeDumpsOfEnded(additions);
      running.stream().filter(Tasks::hasEnded).forEach(ended::add);
      running.removeAll(ended);
    }
  }

  /** The new file gets its code over the next rounds, so that none of them is long. */
  @Override
  public void switchFile(ByteSink ending, ByteSink beginning) {
    for (File dump : dumps()) {
      copyRest(dump);
    }
    copied.values().forEach(CopiedDump::beginAgain);
  }

  @Override
  public void finish(ByteSink additions) {
    try {
      for (File dump : dumps()) {
        copyRest(dump);
      }
      if (unmoved != null && !copied.containsKey(unmoved.getName()) && isOurs(unmoved)) {
        copyRest(unmoved);
        unmoved.delete();
      }
      hook.report(diagnostics);
    } finally {
      hook.removeDumps();
      removeHookIfUnused();
    }
  }

  private void removeDumpsOfEnded(ByteSink records) {
    Set<Integer> unneeded = new HashSet<>(ended);
    for (int pid : running) {
      Integer parent = parents.get(pid);
      while (parent != null && unneeded.remove(parent)) {
        parent = parents.get(parent);
      }
    }
    for (File dump : unneeded.isEmpty() ? new File[0] : dumps()) {
      int pid = DumpNames.pidInAnyName(dump.getName());
      if (unneeded.contains(pid) && copySome(dump, dump.length(), records)) {
        unneeded.remove(pid);
      } else if (unneeded.contains(pid) && dump.delete()) {
        copied.remove(dump.getName());
      }
    }
    ended.removeAll(unneeded);
    parents.keySet().removeAll(unneeded);
    unneeded.forEach(sampled::remove);
  }

  private void copyRest(File dump) {
    long size = dump.length();
    ByteSink part = new ByteSink();
    while (recording != null && copySome(dump, size, part)) {
      recording.write(part);
      part.clear();
    }
  }

  /** Anyone may put a file in {@code /tmp}, and an earlier process may have had this id. */
  private boolean isOurs(File file) {
    try {
      return file.lastModified() >= hook.installed()
          && Files.isRegularFile(file.toPath(), NOFOLLOW_LINKS)
          && Files.getOwner(file.toPath()).equals(Files.getOwner(hook.dumps().toPath()));
    } catch (IOException gone) {
      return false;
    }
  }

  private File[] dumps() {
    File[] files =
        hook.dumps().listFiles((_, name) -> DumpNames.pidInAnyName(name) != DumpNames.NO_PID);
    return files == null ? new File[0] : files;
  }

  /** Returns whether there was more to copy. */
  private boolean copySome(File dump, long size, ByteSink records) {
    if (dump.length() == 0) {
      return false;
    }
    try {
      CopiedDump copy = copied.computeIfAbsent(dump.getName(), _ -> newCopy(dump));
      LongHashSet addresses =
          isJitdump(dump) ? sampled.remove(DumpNames.pidInAnyName(dump.getName())) : null;
      if (addresses != null) {
        copy.sampled(addresses, dump.length());
      }
      return copy.copySome(size, records);
    } catch (FootfallException e) {
      diagnostics.warn(e.getMessage() + "; some generated code has no names");
      return false;
    }
  }

  /**
   * A dump is thinned only if it has a perf map beside it. That names what the dump's lagging copy
   * still lacks when the recorder is killed.
   */
  private CopiedDump newCopy(File dump) {
    String map = JitFormat.PERF_MAP.fileName(DumpNames.pidInAnyName(dump.getName()));
    boolean thinned = onlySampled && isJitdump(dump) && new File(dump.getParent(), map).exists();
    return new CopiedDump(dump, recording != null && recording.switches(), thinned);
  }

  private static boolean isJitdump(File file) {
    return file.getName().endsWith(".dump");
  }

  private void removeHookIfUnused() {
    running.removeIf(Tasks::hasEnded);
    if (running.isEmpty() && !hook.dumps().exists()) {
      hook.remove();
    }
  }
}
