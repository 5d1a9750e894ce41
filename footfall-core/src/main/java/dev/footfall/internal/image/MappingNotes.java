package dev.footfall.internal.image;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.OwnRecord;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.PerfRecord;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.Vdso;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The notes on mappings and the vDSO images in a recording. They travel in EVENT_TYPE records,
 * which perf skips; docs/formats.md has the format.
 */
public final class MappingNotes {
  private static final int VERSION = 1;
  private static final OwnRecord RECORD = new OwnRecord("footfMAP", VERSION);

  /** Each costs as much as a mapping, for every record that repeats the mapping. */
  private static final int MOST_ON_A_MAPPING = 64;

  private static final int NOTE = 0;
  private static final int VDSO = 1;

  /** Where a JIT that maps a file makes it. */
  private static final List<String> SCRATCH_PLACES =
      List.of("/memfd:", "/dev/", "/run/", "/tmp/", "/var/tmp/");

  private final Map<String, List<MappingNote>> byMapping = new HashMap<>();
  private final Map<String, NavigableMap<Long, MappingNote>> byFile = new HashMap<>();
  private final Map<Integer, ElfFile> vdsoByAddressSize = new HashMap<>();
  private boolean tooNew;

  /** Damage goes to the recording's own diagnostics. */
  public MappingNotes(PerfData recording) {
    if (recording.census().records().containsKey(RecordType.EVENT_TYPE)) {
      recording.forEachSideband(this::accept);
    }
  }

  public static void write(MappingNote note, ByteSink records) {
    RECORD.write(NOTE, note.encode(), records);
  }

  public static void writeVdso(ElfFile vdso, ByteSink records) {
    if (vdso.bytes().size() <= OwnRecord.MOST_DATA) {
      RECORD.write(VDSO, vdso.bytes().toArray(0, vdso.bytes().size()), records);
    }
  }

  /** Whether a record holds a note or a vDSO. */
  public static boolean includes(PerfRecord record) {
    return RECORD.includes(record);
  }

  /** The note in a record that {@link #write} made; null for one of {@link #writeVdso}. */
  public static @Nullable MappingNote noteIn(PerfRecord record) {
    return OwnRecord.labelOf(record) == NOTE ? MappingNote.decode(OwnRecord.dataOf(record)) : null;
  }

  private void accept(PerfRecord record) {
    if (tooNew || !includes(record)) {
      return;
    }
    if (OwnRecord.versionOf(record) != VERSION) {
      tooNew = true;
      throw record.malformed(
          "its notes on files are in format "
              + OwnRecord.versionOf(record)
              + ", which needs a newer footfall");
    }
    Bytes data = OwnRecord.dataOf(record);
    if (OwnRecord.labelOf(record) == NOTE) {
      add(MappingNote.decode(data));
    } else if (OwnRecord.labelOf(record) == VDSO) {
      addVdso(record, data);
    }
  }

  private void add(MappingNote note) {
    List<MappingNote> notes =
        byMapping.computeIfAbsent(
            key(note.pid(), note.time(), note.start()), _ -> new ArrayList<>(1));
    if (notes.size() == MOST_ON_A_MAPPING) {
      notes.removeFirst(); // each look at a mapping notes all its copies again
    }
    notes.add(note);
    if (note.kind().isOfFile()) {
      byFile
          .computeIfAbsent(key(note.pid(), note.path()), _ -> new TreeMap<>())
          .put(note.time(), note);
    }
  }

  private void addVdso(PerfRecord record, Bytes image) {
    if (!ElfFile.isElf(image)) {
      throw record.malformed("its copy of the vDSO is no ELF file");
    }
    int addressSize = ElfFile.parse(image).addressSize();
    // A pack stores files of one name once.
    String name = addressSize == Long.BYTES ? RecordedFile.VDSO : "[vdso32]";
    ElfFile vdso = ElfFile.parse(image.named(name));
    if (FileIdentity.of(vdso).matches(vdso)) {
      vdsoByAddressSize.put(addressSize, vdso);
    }
  }

  /** The vDSO that was mapped at an address, or null if the recording does not hold it. */
  public @Nullable ElfFile vdsoAt(long address) {
    return vdsoByAddressSize.get(Vdso.addressSizeAt(address));
  }

  /** The notes on this very mapping. */
  public List<MappingNote> on(MmapRecord mmap, long time) {
    return byMapping.isEmpty()
        ? List.of()
        : byMapping.getOrDefault(key(mmap.pid(), time, mmap.start()), List.of());
  }

  /**
   * What the file of a mapping is. Only mappings of code are examined, so one of data takes the
   * note that is nearest in time for its process and path.
   */
  public @Nullable MappingNote onFileOf(MmapRecord mmap, long time) {
    for (MappingNote note : on(mmap, time)) {
      if (note.kind().isOfFile()) {
        return note;
      }
    }
    NavigableMap<Long, MappingNote> notes =
        byFile.isEmpty() ? null : byFile.get(key(mmap.pid(), mmap.path()));
    if (notes == null) {
      return null;
    }
    Map.Entry<Long, MappingNote> before = notes.floorEntry(time);
    Map.Entry<Long, MappingNote> after = notes.ceilingEntry(time);
    if (before == null || (after != null && after.getKey() - time < time - before.getKey())) {
      return after == null ? null : after.getValue();
    }
    return before.getValue();
  }

  /** Whether a JIT may have its code in the executable mapping of an MMAP or MMAP2 record. */
  public boolean mayHoldGeneratedCode(PerfRecord record, MmapRecord mmap) {
    if (AnonymousMemory.isNamedBy(mmap.path())) {
      return true;
    }
    if (record.type() == RecordType.MMAP2
        && !MmapRecord.Detail.read(record).permissions().endsWith("-xp")) {
      return true;
    }
    if (mmap.buildId() != null) {
      return false;
    }
    MappingNote note = onFileOf(mmap, record.time());
    if (note != null) {
      return note.kind() != MappingNote.Kind.BINARY;
    }
    for (String place : SCRATCH_PLACES) {
      if (mmap.path().startsWith(place)) {
        return true;
      }
    }
    return mmap.path().endsWith(RecordedFile.DELETED);
  }

  private static String key(int pid, long time, long start) {
    return String.join(" ", Integer.toString(pid), Long.toString(time), Long.toString(start));
  }

  private static String key(int pid, String path) {
    return String.join(" ", Integer.toString(pid), RecordedFile.plainPath(path));
  }
}
