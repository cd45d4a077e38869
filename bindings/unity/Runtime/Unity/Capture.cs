using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Tapsight
{
    /// <summary>Reads the screen back without stalling the GPU, one frame at a time.</summary>
    sealed class Capture : IDisposable
    {
        public delegate void Receiver(ReadOnlySpan<byte> pixels, FrameLayout layout, double captured);

        // A readback fails now and then, as when a phone turns. This many in a row is no accident.
        const int MostFailures = 30;

        readonly Action<AsyncGPUReadbackRequest> onRead;
        readonly bool ranInBackground = Application.runInBackground;
        Receiver receiver;
        RenderTexture texture;
        double captured;
        int failures;

        public bool IsPending { get; private set; }

        public Capture(Receiver receiver)
        {
            // The end of a frame never comes there, so a run would wait for ever.
            if (Application.isEditor && Application.isBatchMode) throw new NotSupportedException("the editor draws no frames with -batchmode: leave it out");
            if (!SystemInfo.supportsAsyncGPUReadback) throw new NotSupportedException("tapsight needs AsyncGPUReadback, which this graphics API lacks");
            this.receiver = receiver;
            onRead = OnRead;
            // A window without the focus, as on a build machine, would stop drawing.
            Application.runInBackground = true;
        }

        /// <summary>Call it at the end of a frame. The receiver gets the pixels a few frames later.</summary>
        public void Begin(double now)
        {
            if (failures >= MostFailures) throw new InvalidOperationException("the screen cannot be read back");
            if (texture == null || texture.width != Screen.width || texture.height != Screen.height)
            {
                UnityEngine.Object.Destroy(texture);
                texture = new RenderTexture(Screen.width, Screen.height, 0, RenderTextureFormat.ARGB32);
            }
            ScreenCapture.CaptureScreenshotIntoRenderTexture(texture);
            captured = now;
            IsPending = true;
            AsyncGPUReadback.Request(texture, 0, TextureFormat.RGBA32, onRead);
        }

        void OnRead(AsyncGPUReadbackRequest request)
        {
            IsPending = false;
            failures = request.hasError ? failures + 1 : 0;
            if (request.hasError || receiver == null) return;
            var layout = new FrameLayout(request.width, request.height, PixelFormat.Rgba, bottomUp: !SystemInfo.graphicsUVStartsAtTop);
            receiver(request.GetData<byte>().AsReadOnlySpan(), layout, captured);
        }

        public void Dispose()
        {
            receiver = null;
            Application.runInBackground = ranInBackground;
            UnityEngine.Object.Destroy(texture);
        }
    }
}
