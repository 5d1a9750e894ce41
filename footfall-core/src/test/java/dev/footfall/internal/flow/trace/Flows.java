package dev.footfall.internal.flow.trace;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeImageBuilder;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.RawCode;
import dev.footfall.internal.pt.Erratum;
import dev.footfall.internal.pt.PacketEncoder;
import dev.footfall.internal.pt.PacketEvent;
import dev.footfall.internal.pt.TraceBytes;
import dev.footfall.internal.pt.TraceConfig;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Decodes made-up traces into words: hexadecimal addresses, events, and gaps in capitals. */
final class Flows implements FlowListener {
  private final StringJoiner words = new StringJoiner(" ");

  static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex.replace(" ", ""));
  }

  static Mapping section(long address, byte[] code) {
    return Mapping.ofCode(address, code.length, new RawCode(Bytes.of("code", code)));
  }

  /** Code at address 0x10. */
  static CodeImage image(String hex) {
    return new CodeImageBuilder().map(0, CodeImage.ALWAYS, section(0x10, bytes(hex))).build();
  }

  static Trace trace(byte[] packets, CodeImage image, TraceConfig config) {
    Trace.Segment segment =
        new Trace.Segment(new TraceBytes(List.of(Bytes.of("trace", packets))), 0, false);
    Trace.Stream stream = new Trace.Stream(-1, Schedule.of(ThreadId.SOLE), List.of(segment));
    return new Trace("trace", List.of(stream), config, TimeBase.TICKS, image);
  }

  static String of(String code, PacketEncoder packets, Erratum... errata) {
    TraceConfig config = new TraceConfig(Set.of(errata), TraceConfig.Rates.UNKNOWN, List.of());
    return of(new TraceDecoder(trace(packets.toArray(), image(code), config), 1));
  }

  static String of(TraceDecoder decoder) {
    Flows flow = new Flows();
    decoder.decode(flow);
    return flow.words.toString();
  }

  @Override
  public void run(Run run) {
    for (int i = 0; i < run.size(); i++) {
      DecodedBlock block = run.block(i);
      long address = block.address();
      for (int j = 0; j < block.instructions(); address += block.sizeOf(j++)) {
        words.add(Long.toHexString(address));
      }
    }
  }

  @Override
  public void event(PacketEvent event) {
    words.add(event.type().label().replace(' ', '-'));
  }

  @Override
  public void gap(FlowGap gap) {
    words.add(gap.kind().name());
  }
}
