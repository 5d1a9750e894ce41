package dev.footfall.internal.analysis.code;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.GeneratedCode;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.RawCode;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.jitdump.CodeEvent;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Makes the catalogs of ELF files, JIT dumps and plain bytes. */
public final class FileCatalogs {
  private static final int ONLY_PROCESS = 0;

  private FileCatalogs() {}

  /** An ELF file at its link-time addresses, or a JIT dump, whichever the content is. */
  public static Catalog open(Path file, BinaryLocator locator, Diagnostics diagnostics) {
    Input input = Input.open(file, diagnostics);
    Bytes content = input.content();
    if (input.kind() == InputKind.ELF) {
      ElfFile elf = ElfFile.parse(content);
      requireCode(elf, diagnostics);
      return of(locator.open(elf, file), diagnostics);
    }
    if (input.kind() == InputKind.PERF_DATA || input.kind() == InputKind.PACK) {
      throw new FootfallException(
          input.name() + ": not an ELF file or a JIT dump; for a recording, use annotate");
    }
    if (input.kind() != InputKind.JIT_DUMP) {
      throw input.isNot("an ELF file or a JIT dump");
    }
    return of(JitDump.read(content, diagnostics), diagnostics);
  }

  /** Code with no functions yet, which runs at {@code address}. */
  public static Catalog of(Bytes code, long address, Isa isa, Diagnostics diagnostics) {
    Mapping mapping = Mapping.ofCode(address, code.size(), new RawCode(code));
    return new Catalog(
        code.name(), CodeSpace.of(List.of(mapping), isa, diagnostics), List.of(), List.of());
  }

  /** An ELF file at its link-time addresses. */
  public static Catalog of(Binary binary, Diagnostics diagnostics) {
    CodeSpace space = CodeSpace.of(binary, diagnostics);
    return new Catalog(
        binary.elf().name(),
        space,
        List.of(),
        space.mappings().stream().filter(Mapping::executable).toList());
  }

  private static void requireCode(ElfFile elf, Diagnostics diagnostics) {
    if (elf.isDebugOnly()) {
      throw new FootfallException(
          elf.name()
              + ": is a debug file, which has no code; inspect the binary that it belongs to");
    }
    if (elf.damage() != null) {
      diagnostics.damage(elf.damage());
    }
    if (elf.type() == ElfFile.RELOCATABLE) {
      if (elf.sections().stream()
              .filter(section -> section.isExecutable() && section.size() > 0)
              .count()
          > 1) {
        throw new FootfallException(
            elf.name()
                + ": is an object file whose code sections share their addresses; link it first");
      }
      diagnostics.warn(
          elf.name()
              + ": is an object file, so calls and jump tables lead nowhere yet; link it first");
    }
  }

  /** Each function is seen among those that were there when it came. Events count as the time. */
  private static Catalog of(JitDump dump, Diagnostics diagnostics) {
    int machine = dump.header().target().machine();
    Isa isa = machine == 0 ? Isa.ofHost() : Isa.ofElfMachine(machine);
    if (isa == null) {
      throw CodeSpace.unsupported(dump.name(), "ELF machine " + machine);
    }
    if (machine == 0) {
      diagnostics.note(dump.name() + ": does not name its processor; taking this machine's");
    }
    List<CodeEvent> events = Runtimes.historyOf(dump, diagnostics).events();
    CodeImageBuilder builder = new CodeImageBuilder();
    for (int time = 0; time < events.size(); time++) {
      CodeEvent event = events.get(time);
      if (!(event instanceof CodeEvent.Unloaded) && event.function().size() > 0) {
        GeneratedCode code =
            new GeneratedCode(dump.name(), event.function().name(), event.function());
        builder.load(
            ONLY_PROCESS, time, Mapping.ofCode(event.address(), event.function().size(), code));
      }
    }
    CodeImage image = builder.build();
    List<Candidate> functions = new ArrayList<>();
    for (int time = 0; time < events.size(); time++) {
      if (events.get(time) instanceof CodeEvent.Loaded load && load.function().size() > 0) {
        Function function =
            new Function(
                load.function().name(),
                load.address(),
                load.function().size(),
                Function.Origin.GENERATED);
        functions.add(
            new Candidate(
                new CodeSpace(image, ONLY_PROCESS, time, isa, diagnostics),
                function,
                dump.name(),
                null));
      }
    }
    return new Catalog(
        dump.name(),
        new CodeSpace(image, ONLY_PROCESS, events.size(), isa, diagnostics),
        functions.reversed(),
        List.of());
  }
}
