package dev.footfall.internal.capture;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.capture.process.Child;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.jitdump.KeptDumps;
import dev.footfall.internal.linux.GrowingFile;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.perfdata.TaskRecord;
import dev.footfall.internal.runtime.RuntimeHook;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Copies the JIT dumps that we asked a runtime for into the recording, and then removes them. */
final class DumpCollector implements RecordObserver {
  /** The rings are not emptied meanwhile, so a round copies no more of a dump than this. */
  private static final int MOST_IN_A_ROUND = 4 << 20;

  private final RuntimeHook hook;
  private final Diagnostics diagnostics;
  private final Map<String, GrowingFile> copied = new HashMap<>();
  private final Set<Integer> running = ConcurrentHashMap.newKeySet();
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
  }

  @Override
  public void sideband(PerfRecord record) {
    if (record.type() == RecordType.FORK) {
      running.add(TaskRecord.read(record).pid());
    } else if (record.type() == RecordType.EXIT) {
      int pid = TaskRecord.read(record).pid();
      if (Tasks.hasEnded(pid)) {
        running.remove(pid);
      }
    }
  }

  @Override
  public void endRound(ByteSink additions) {
    for (File dump : dumps()) {
      copySome(dump, dump.length(), additions);
    }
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
    GrowingFile file = copied.computeIfAbsent(dump.getName(), _ -> new GrowingFile(dump));
    long from = file.position();
    if (size <= from) {
      return false;
    }
    try {
      byte[] part = file.readTo(Math.min(size, from + MOST_IN_A_ROUND));
      KeptDumps.wrap(dump.getName(), from, part, records);
      return true;
    } catch (FootfallException e) {
      diagnostics.warn(e.getMessage() + "; some generated code has no names");
      return false;
    }
  }

  private void removeHookIfUnused() {
    running.removeIf(Tasks::hasEnded);
    if (running.isEmpty() && !hook.dumps().exists()) {
      hook.remove();
    }
  }
}
