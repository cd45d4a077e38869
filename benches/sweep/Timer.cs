// The sweep's jobs through the C# declarations. sweep.py describes the protocol.
using System;
using System.Diagnostics;
using System.Globalization;
using System.Runtime.InteropServices;
using Tapsight.Interop;
using static Tapsight.Library;
using static Tapsight.Interop.Native;

static unsafe class Timer
{
    static readonly System.Collections.Generic.List<ts_image> Kept = new System.Collections.Generic.List<ts_image>();

    static byte* Text(string text) => (byte*)Marshal.StringToHGlobalAnsi(text);

    static ts_frame Load(string path)
    {
        var frame = new ts_frame { struct_size = (uint)sizeof(ts_frame) };
        Check(ts_image_load(Text(path), out var image));
        Check(ts_image_frame(image, &frame));
        Kept.Add(image);
        return frame;
    }

    static void Main(string[] words)
    {
        var numbers = Array.ConvertAll(words, uint.Parse);
        SetThreads((int)numbers[0]);
        var rect = new ts_rect { x = numbers[1], y = numbers[2], width = numbers[3], height = numbers[4] };
        ts_frame level = Load("board.png"), moved = Load("moved.png"), list = Load("list.png");
        ts_frame scrolled = Load("scrolled.png"), menu = Load("menu.png"), button = Load("button.png");
        var known = new ts_find_options { struct_size = (uint)sizeof(ts_find_options), min_scale = 1, max_scale = 1 };
        Check(ts_template_new(&button, out var wanted));
        Check(ts_reader_new(null, out var reader));
        Check(ts_board_read(&level, out var board));
        Check(ts_text_reader_new(null, out var text));
        Check(ts_embedder_new(0, 0, out var embedder));
        Check(ts_gallery_new(embedder, null, out var gallery));
        Check(ts_gallery_add(gallery, Text("button"), &button));
        Check(ts_gallery_add(gallery, Text("list"), &list));
        Check(ts_gallery_add(gallery, Text("menu"), &menu));
        var swaps = stackalloc ts_swap[128];
        var regions = stackalloc ts_rect[256];
        var vector = stackalloc float[384];
        byte* source = Text("board.png"), saved = Text("saved.png"), name;
        UIntPtr total, none = UIntPtr.Zero;
        ts_scroll scroll;
        var turn = 0;
        for (string job; (job = Console.ReadLine()) != null;)
        {
            var watch = Stopwatch.StartNew();
            SafeHandle made = null;
            switch (job)
            {
                case "decode": Check(ts_image_load(source, out var image)); made = image; break;
                case "board":
                    Check(ts_board_read(&level, out var read));
                    Check(ts_board_swaps(read, null, swaps, (UIntPtr)128, &total));
                    made = read;
                    break;
                case "track":
                    Check(ts_reader_read(reader, ++turn % 2 == 1 ? &moved : &level, out var tracked));
                    Check(ts_board_swaps(new ts_board(tracked), null, swaps, (UIntPtr)128, &total));
                    break;
                case "template": Check(ts_template_find_all(wanted, &menu, &known, out var hits)); made = hits; break;
                case "any-scale": Check(ts_template_find_all(wanted, &menu, null, out hits)); made = hits; break;
                case "fingerprint": Check(ts_fingerprint_new(&menu, out var print)); made = print; break;
                case "changes": Check(ts_changed_regions(&level, &moved, regions, (UIntPtr)256, &total)); break;
                case "scroll": Check(ts_scroll_offset(&list, &scrolled, &scroll)); break;
                case "marks":
                    Check(ts_mark_finder_new_with_text(text, out var finder));
                    Check(ts_mark_finder_find(finder, &menu, null, none, null, none, out var marks));
                    finder.Dispose();
                    made = marks;
                    break;
                case "text": Check(ts_text_read(text, &menu, &rect, (UIntPtr)1, null, out var lines)); made = lines; break;
                case "embed": Check(ts_embedder_embed(embedder, &button, vector)); break;
                case "identify":
                    if (Check(ts_gallery_identify(gallery, &menu, rect, &name, vector))) ts_string_free(name);
                    break;
                case "overlay": Check(ts_board_overlay(board, null, &level, out image)); made = image; break;
                case "save": Check(ts_frame_save(&level, saved)); break;
                default: throw new ArgumentException(job);
            }
            made?.Dispose();
            Console.WriteLine(watch.Elapsed.TotalSeconds.ToString(CultureInfo.InvariantCulture));
        }
    }
}
