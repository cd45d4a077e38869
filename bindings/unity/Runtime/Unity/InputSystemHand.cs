#if TAPSIGHT_INPUT_SYSTEM && ENABLE_INPUT_SYSTEM
using System;
using UnityEngine;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.LowLevel;
using TouchPhase = UnityEngine.InputSystem.TouchPhase;

namespace Tapsight
{
    /// <summary>Virtual devices of the Input System: a keyboard, and a touchscreen on a phone or else a mouse.</summary>
    sealed class InputSystemHand : IHand
    {
        readonly InputSettings.BackgroundBehavior background = InputSystem.settings.backgroundBehavior;
        readonly InputSettings.EditorInputBehaviorInPlayMode routing = InputSystem.settings.editorInputBehaviorInPlayMode;
        readonly Keyboard keyboard = InputSystem.AddDevice<Keyboard>();
        readonly Pointer pointer;
        Vector2 last;
        bool isDown;
        int touch;

        public InputSystemHand()
        {
            pointer = Application.isMobilePlatform ? (Pointer)InputSystem.AddDevice<Touchscreen>() : InputSystem.AddDevice<Mouse>();
            // A window on a build machine has no focus.
            InputSystem.settings.backgroundBehavior = InputSettings.BackgroundBehavior.IgnoreFocus;
            InputSystem.settings.editorInputBehaviorInPlayMode = InputSettings.EditorInputBehaviorInPlayMode.AllDeviceInputAlwaysGoesToGameView;
        }

        public string Point(RequestKind kind, Vector2 at)
        {
            if (kind != RequestKind.Move) isDown = kind == RequestKind.Press;
            if (kind == RequestKind.Press) touch++;
            var phase = kind == RequestKind.Press ? TouchPhase.Began : kind == RequestKind.Move ? TouchPhase.Moved : TouchPhase.Ended;
            if (pointer is Mouse)
                InputSystem.QueueStateEvent(pointer, new MouseState { position = at, delta = at - last }.WithButton(MouseButton.Left, isDown));
            else if (isDown || kind == RequestKind.Release)
                InputSystem.QueueStateEvent(pointer, new TouchState { touchId = touch, phase = phase, position = at, pressure = 1 });
            last = at;
            return null;
        }

        public string Keys(string chord, bool down)
        {
            var keys = Array.ConvertAll(chord.Split('+'), Named);
            if (Array.IndexOf(keys, Key.None) >= 0) return $"the Input System has no key for {chord}";
            InputSystem.QueueStateEvent(keyboard, down ? new KeyboardState(keys) : new KeyboardState());
            return null;
        }

        public string Type(string text)
        {
            if (Fields.Append(text)) return null;
            foreach (char character in text) InputSystem.QueueTextEvent(keyboard, character);
            return null;
        }

        /// <summary>Removing a device also lets go of whatever it holds down.</summary>
        public void Dispose()
        {
            InputSystem.RemoveDevice(pointer);
            InputSystem.RemoveDevice(keyboard);
            InputSystem.settings.backgroundBehavior = background;
            InputSystem.settings.editorInputBehaviorInPlayMode = routing;
        }

        static Key Named(string name)
        {
            // Enum.TryParse would take a digit for the number of a member, so that spelling comes first.
            foreach (string spelling in new[] { "Digit" + name, name, name + "Arrow", "Left" + name })
            {
                if (Enum.TryParse(spelling, true, out Key key)) return key;
            }
            return Key.None;
        }
    }
}
#endif
