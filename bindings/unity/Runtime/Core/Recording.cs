using System;
using System.Runtime.InteropServices;
using Tapsight.Interop;

namespace Tapsight
{
    /// <summary>
    /// A person's input with the frame before each action, for `tapsight script`. A native thread writes it, and only
    /// Finish and Dispose block. Times are in seconds, on any one clock that never goes back.
    /// </summary>
    public sealed unsafe class Recording : IDisposable
    {
        readonly ts_recording handle;

        /// <summary>Typed text is stored as asterisks and covered in the frames, unless it is to be kept.</summary>
        public Recording(string folder, bool keepText = false)
        {
            Library.CheckVersion();
            fixed (byte* text = Library.Utf8(folder)) Library.Check(Native.ts_recording_start(text, keepText ? 1u : 0u, out handle));
        }

        /// <summary>Whether a frame is due. That is twenty times a second.</summary>
        public bool WantsFrame(double now) => Library.Check(Native.ts_recording_wants_frame(handle, now));

        /// <summary>Gives a frame, at the cost of one copy. False where none was due.</summary>
        public bool Frame(ReadOnlySpan<byte> pixels, FrameLayout layout, double captured)
        {
            fixed (byte* start = &MemoryMarshal.GetReference(pixels))
            {
                var frame = layout.Over(start, pixels.Length);
                return Library.Check(Native.ts_recording_frame(handle, &frame, captured));
            }
        }

        /// <summary>Tells where the pointer is, in pixels from the top left, and whether it is down.</summary>
        public void Pointer(float x, float y, bool down, double now) => Library.Check(Native.ts_recording_pointer(handle, x, y, down ? 1u : 0u, now));

        /// <summary>Tells of a key or a chord, such as "enter", once it has come up.</summary>
        public void Key(string key, double pressed, double held = 0)
        {
            fixed (byte* text = Library.Utf8(key)) Library.Check(Native.ts_recording_key(handle, text, pressed, held));
        }

        /// <summary>Tells of typed text. Leave out the presses on an on-screen keyboard that spelt it.</summary>
        public void Type(string typed, double now)
        {
            fixed (byte* text = Library.Utf8(typed)) Library.Check(Native.ts_recording_text(handle, text, now));
        }

        /// <summary>Ends it, and throws where it could not all be written.</summary>
        public void Finish() => Library.Check(Native.ts_recording_finish(handle));

        public void Dispose() => handle.Dispose();
    }
}
