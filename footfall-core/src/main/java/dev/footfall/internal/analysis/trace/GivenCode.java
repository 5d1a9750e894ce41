package dev.footfall.internal.analysis.trace;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Segment;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.RawCode;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.RecordType;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import java.util.ArrayList;
import java.util.List;

/** Puts the code that the user named into a code image. */
final class GivenCode {
  private final List<TraceOptions.Dated> sections = new ArrayList<>();

  GivenCode(List<TraceOptions.Code> given, BinaryLocator locator) {
    for (TraceOptions.Code code : given) {
      if (code instanceof TraceOptions.Elf elf) {
        addElf(locator.open(elf.file(), null), elf.bias());
      } else if (code instanceof TraceOptions.Raw raw) {
        Bytes bytes = Bytes.open(raw.file());
        add(Mapping.ofCode(raw.address(), bytes.size(), new RawCode(bytes)));
      } else if (code instanceof TraceOptions.Dated dated) {
        sections.add(dated);
      }
    }
  }

  /** Code that is not for one process goes to {@code everyProcess}. */
  void addTo(CodeImageBuilder image, int everyProcess) {
    for (TraceOptions.Dated section : sections) {
      Integer pid = section.pid();
      image.map(pid == null ? everyProcess : pid, section.time(), section.mapping());
    }
  }

  /** All processes see the kernel's mappings, but only where they have none: so cover those too. */
  void addOver(CodeImageBuilder image, PerfData recording) {
    addTo(image, CodeImage.KERNEL);
    if (sections.isEmpty()) {
      return;
    }
    recording.forEachSideband(record -> {
      if (record.type() == RecordType.MMAP || record.type() == RecordType.MMAP2) {
        cover(image, MmapRecord.read(record), recording.momentOf(record));
      }
    });
  }

  private void cover(CodeImageBuilder image, MmapRecord mmap, long moment) {
    for (TraceOptions.Dated section : sections) {
      Integer pid = section.pid();
      if (pid == null || pid == mmap.pid()) {
        image.map(mmap.pid(), Math.max(moment, section.time()), section.mapping());
      }
    }
  }

  private void addElf(Binary binary, long bias) {
    ElfFile elf = binary.elf();
    if (elf.machine() != ElfFile.X86_64 && elf.machine() != ElfFile.I386) {
      throw new FootfallException(elf.name() + ": is not x86 code, which Intel PT traces");
    }
    MappedFile file = new MappedFile(binary);
    int before = sections.size();
    for (Segment segment : elf.segments()) {
      if (segment.isLoad() && segment.isExecutable() && segment.fileSize() > 0) {
        add(Mapping.of(segment.address() + bias, segment.fileSize(), file, segment.offset(), true));
      }
    }
    if (sections.size() == before) {
      throw new FootfallException(elf.name() + ": has no loadable code");
    }
  }

  private void add(Mapping mapping) {
    sections.add(new TraceOptions.Dated(mapping, null, CodeImage.ALWAYS));
  }
}
