package dev.footfall.cli;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.pt.AddressForm;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.internal.pt.PacketType;
import dev.footfall.trace.TraceFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The part of the {@link Rehearsal} that decodes a made-up trace of a program's first steps. */
final class TraceRehearsal {
  private TraceRehearsal() {}

  static void run(Path program) {
    long entry = ElfFile.open(program).entry();
    PacketEncoder packets = new PacketEncoder().packet(PacketType.PSB).packet(PacketType.TSC, 1);
    packets.packet(PacketType.PSBEND).mode(Long.SIZE).address(PacketType.TIP_PGE, entry);
    packets.address(PacketType.TIP, entry).address(PacketType.TIP_PGD, AddressForm.SUPPRESSED, 0);
    try {
      Path trace = Files.write(Files.createTempFile("footfall", ".pt"), packets.toArray());
      List<String> command = List.of("trace", trace.toString(), "--elf", program.toString(), "-q");
      for (TraceFormat format : TraceFormat.values()) {
        Rehearsal.rehearse(command, "--format", format.name());
      }
      Files.delete(trace);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
