/**
 * Intel Processor Trace without the code: packets ({@link PacketDecoder}), time ({@link
 * PacketClock}) and events ({@link EventDecoder}), as the Intel SDM, volume 3, describes them.
 * Following the events through code is the job of {@code flow.trace}.
 */
@NullMarked
package dev.footfall.internal.pt;

import org.jspecify.annotations.NullMarked;
