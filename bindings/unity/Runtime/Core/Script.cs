using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using Tapsight.Interop;

namespace Tapsight
{
    /// <summary>Recorded steps with their pictures, for a session to replay. A faulty one throws, with every problem listed.</summary>
    public sealed unsafe class Script : IDisposable
    {
        internal readonly ts_script Handle;

        Script(ts_status status, ts_script handle)
        {
            Library.Check(status);
            Handle = handle;
        }

        /// <summary>From its .yaml file, with the folder of pictures beside that.</summary>
        public static Script Load(string path)
        {
            Library.CheckVersion();
            fixed (byte* text = Library.Utf8(path)) return new Script(Native.ts_script_load(text, out ts_script script), script);
        }

        /// <summary>From one .yaml file and its pictures, by their paths from its folder. Files inside an APK have no path.</summary>
        public static Script FromFiles(IReadOnlyDictionary<string, byte[]> files)
        {
            Library.CheckVersion();
            var pins = new List<GCHandle>();
            Func<byte[], IntPtr> pin = bytes =>
            {
                pins.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
                return pins[pins.Count - 1].AddrOfPinnedObject();
            };
            try
            {
                var raw = new ts_file[files.Count];
                int count = 0;
                foreach (var file in files)
                    raw[count++] = new ts_file { path = (byte*)pin(Library.Utf8(file.Key)), bytes = (byte*)pin(file.Value), length = (UIntPtr)file.Value.Length };
                fixed (ts_file* first = raw) return new Script(Native.ts_script_from_files(first, (UIntPtr)count, out ts_script script), script);
            }
            finally { pins.ForEach(pinned => pinned.Free()); }
        }

        /// <summary>Variables as the JSON object that the library takes.</summary>
        internal static string Json(IReadOnlyDictionary<string, string> variables)
        {
            if (variables == null) return null;
            var pairs = new List<string>();
            foreach (var pair in variables) pairs.Add(Quote(pair.Key) + ":" + Quote(pair.Value));
            return "{" + string.Join(",", pairs) + "}";
        }

        static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (char unit in text) quoted.Append("\\u").Append(((int)unit).ToString("x4"));
            return quoted.Append('"').ToString();
        }

        /// <summary>Sessions that use it go on.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
