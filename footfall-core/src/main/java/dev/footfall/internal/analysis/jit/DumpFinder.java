package dev.footfall.internal.analysis.jit;

import dev.footfall.FootfallException;
import dev.footfall.agent.JitFormat;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.pack.Pack;
import dev.footfall.internal.pack.PackEntry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the dumps and perf maps of a recording's processes, and decides who wrote each. */
final class DumpFinder {
  private final JitTraces traces;
  private final DumpPlaces places;
  private final Diagnostics diagnostics;
  private final List<FoundDump> found = new ArrayList<>();
  private final Map<JitProcess, List<FoundDump>> byProcess = new HashMap<>();

  /** Those for which the user gave a file, which stands in for what would be found. */
  private final Set<JitProcess> served = new HashSet<>();

  DumpFinder(JitTraces traces, DumpPlaces places, Diagnostics diagnostics) {
    this.traces = traces;
    this.places = places;
    this.diagnostics = diagnostics;
  }

  List<FoundDump> find(List<Path> given, @Nullable Pack pack) {
    given.forEach(this::addGiven);
    served.addAll(byProcess.keySet());
    RequestedDumps.of(traces.recording, diagnostics).forEach(this::addRequested);
    if (pack == null) {
      search();
    } else {
      addPacked(pack);
    }
    return found;
  }

  private void addRequested(int pid, JitDump dump) {
    JitProcess process = traces.processes.get(pid);
    if (process != null && !served.contains(process)) {
      add(tie(null, dump, process));
      // Its marker names the place where the runtime first opened it.
      String name = JitFormat.PERF_JITDUMP.fileName(pid);
      process.markers.stream()
          .filter(marker -> Text.baseName(marker.path()).equals(name))
          .findFirst()
          .ifPresent(process.markers::remove);
    }
  }

  /** Files on this machine are not considered: their names say nothing of another's processes. */
  private void addPacked(Pack pack) {
    for (JitProcess process : traces.processes.values()) {
      if (served.contains(process)) {
        continue;
      }
      for (Bytes content : pack.contents(PackEntry.Role.JIT, String.valueOf(process.pid))) {
        try {
          add(tie(ForeignPaths.nearest(pack.name()), JitDump.read(content, diagnostics), process));
        } catch (FootfallException e) {
          diagnostics.damage(pack.name() + ": " + e.getMessage() + "; its code stays unnamed");
        }
      }
      if (!process.markers.isEmpty() && !hasAny(process)) {
        diagnostics.warn(
            process.markers.getFirst().path()
                + ": is not in "
                + pack.name()
                + "; give it with --jit");
      }
    }
  }

  private void search() {
    List<JitProcess> wanting = new ArrayList<>();
    for (JitProcess process : traces.processes.values()) {
      if (served.contains(process)) {
        continue;
      }
      process.markers.forEach(marker -> addMarked(process, marker));
      if (process.mayRunGeneratedCode()) {
        addUsual(process);
        if (!hasAny(process)) {
          wanting.add(process);
        }
      }
    }
    if (!wanting.isEmpty()) {
      adoptStrays(wanting);
    }
  }

  private void addGiven(Path file) {
    JitDump dump = JitDump.read(Bytes.open(file), diagnostics);
    JitProcess writer = writerOf(dump);
    if (writer == null) {
      diagnostics.warn(
          file
              + ": not used, because neither its process id nor its addresses are those of a"
              + " recorded process; is it from another run?");
      return;
    }
    FoundDump given = tie(file, dump, writer);
    if (!given.fitsLifetime()) {
      diagnostics.warn(notFromThisRun(given));
    }
    add(given);
  }

  /** The ids in a dump are those of its own PID namespace, so addresses are the better evidence. */
  private @Nullable JitProcess writerOf(JitDump dump) {
    JitProcess named = traces.processes.get(dump.header().pid());
    if (named != null && (named.functionsInCodeSpace(dump) > 0 || markerOf(named, dump) != null)) {
      return named;
    }
    Collection<JitProcess> all = traces.processes.values();
    List<JitProcess> marked = all.stream().filter(each -> markerOf(each, dump) != null).toList();
    JitProcess best = marked.size() == 1 ? marked.getFirst() : byAddresses(dump, all);
    return best != null ? best : named;
  }

  private void addMarked(JitProcess process, JitProcess.Marker marker) {
    List<Path> candidates = places.of(process.pid, marker.path());
    if (candidates.isEmpty()) {
      diagnostics.warn(
          marker.path()
              + ": the JIT dump of process "
              + process.pid
              + " was not found; put it beside the recording, or give it with --jit");
    }
    addFirstThatFits(process, candidates);
  }

  private void addUsual(JitProcess process) {
    for (JitFormat format : JitFormat.values()) {
      if (format == JitFormat.PERF_MAP || (process.markers.isEmpty() && !wasAsked(process))) {
        addFirstThatFits(process, places.usual(process, format));
      }
    }
  }

  private void addFirstThatFits(JitProcess process, List<Path> candidates) {
    String rejection = null;
    for (Path file : candidates) {
      Diagnostics damage = new Diagnostics(); // of no interest unless the file is used
      try {
        FoundDump candidate = tie(file, JitDump.read(Bytes.map(file), damage), process);
        if (candidate.fitsLifetime()) {
          accept(candidate, damage);
          return;
        }
        rejection = rejection == null ? notFromThisRun(candidate) : rejection;
      } catch (FootfallException e) {
        rejection = rejection == null ? e.getMessage() + "; its code stays unnamed" : rejection;
      }
    }
    if (rejection != null) {
      diagnostics.warn(rejection);
    }
  }

  /** A process in a PID namespace that wrote no marker and has gone left only its addresses. */
  private void adoptStrays(List<JitProcess> wanting) {
    for (Path file : places.strays(traces.duration())) {
      if (found.stream().anyMatch(dump -> file.equals(dump.file()))) {
        continue;
      }
      Diagnostics damage = new Diagnostics();
      JitDump dump = readIfSound(file, damage);
      JitProcess writer = dump == null ? null : byAddresses(dump, wanting);
      if (dump != null && writer != null && !has(writer, dump.header().format())) {
        FoundDump stray = tie(file, dump, writer);
        if (stray.fitsLifetime()) {
          diagnostics.note(file + ": taken for process " + writer.pid + ", by its addresses");
          accept(stray, damage);
        }
      }
    }
  }

  private static @Nullable JitDump readIfSound(Path file, Diagnostics damage) {
    try {
      return JitDump.read(Bytes.map(file), damage);
    } catch (FootfallException _) {
      return null; // nothing says that it has to do with this recording
    }
  }

  private void accept(FoundDump dump, Diagnostics damage) {
    damage.messages().forEach(message -> diagnostics.damage(message.text()));
    add(dump);
  }

  private FoundDump tie(@Nullable Path file, JitDump dump, JitProcess process) {
    JitProcess.Marker marker = markerOf(process, dump);
    long markerTime = marker == null ? 0 : marker.time();
    return new FoundDump(
        file, dump, process, markerTime, DumpTiming.between(dump, traces, process.pid, markerTime));
  }

  private void add(FoundDump dump) {
    found.add(dump);
    byProcess.computeIfAbsent(dump.process(), _ -> new ArrayList<>()).add(dump);
  }

  private List<FoundDump> dumpsOf(JitProcess process) {
    return byProcess.getOrDefault(process, List.of());
  }

  private boolean hasAny(JitProcess process) {
    return byProcess.containsKey(process);
  }

  private boolean wasAsked(JitProcess process) {
    return dumpsOf(process).stream().anyMatch(each -> each.file() == null);
  }

  private boolean has(JitProcess process, JitFormat format) {
    return dumpsOf(process).stream().anyMatch(each -> each.dump().header().format() == format);
  }

  /** By its name or, since it may have been renamed or converted, by the process id in it. */
  private static JitProcess.@Nullable Marker markerOf(JitProcess process, JitDump dump) {
    JitProcess.Marker sameId = null;
    for (JitProcess.Marker marker : process.markers) {
      String name = Text.baseName(marker.path());
      if (name.equals(Text.baseName(dump.name()))) {
        return marker;
      }
      if (sameId == null && DumpNames.pidInAnyName(name) == dump.header().pid()) {
        sameId = marker;
      }
    }
    return sameId;
  }

  private static @Nullable JitProcess byAddresses(JitDump dump, Collection<JitProcess> processes) {
    JitProcess best = null;
    int most = 0;
    for (JitProcess process : processes) {
      int count = process.functionsInCodeSpace(dump);
      if (count > most) {
        best = process;
        most = count;
      }
    }
    return best;
  }

  private static String notFromThisRun(FoundDump dump) {
    return dump.file()
        + ": was not written while process "
        + dump.process().pid
        + " ran, so it is from another run; give that process's own with --jit";
  }
}
