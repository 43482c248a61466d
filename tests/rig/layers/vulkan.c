// A Vulkan layer that makes lavapipe act as other drivers do. It goes under the validation layer, which so checks
// roomwalk against what is pretended.
//
//   no-srgb        the window has only UNORM formats
//   no-present     the GPU cannot draw to the window
//   lose-device    the device is lost at the next submission, once
//   small-bar      memory is as on a discrete GPU, of which the CPU sees only 256 MiB
//   shading-rate   it has shading-rate images, though it ignores them
//   portability    it is a driver such as MoltenVK, which lacks some of Vulkan
#define VK_ENABLE_BETA_EXTENSIONS
#include <sys/syscall.h>
#include <vulkan/vk_layer.h>
#include <vulkan/vulkan_beta.h>

#include "quirks.h"

static VkInstance instance;
static PFN_vkGetInstanceProcAddr next_instance_proc;
static PFN_vkGetDeviceProcAddr next_device_proc;
static VkDevice device;
static bool is_lost;

#define INSTANCE(name) ((PFN_vk##name)next_instance_proc(instance, "vk" #name))
#define DEVICE(name) ((PFN_vk##name)next_device_proc(device, "vk" #name))

static VkResult CreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *host, VkInstance *made) {
    VkLayerInstanceCreateInfo *link = (void *)info;
    do link = find_in_chain(link->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    while (link->function != VK_LAYER_LINK_INFO);
    next_instance_proc = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    instance = NULL;
    note("enumerates-portability %d", info->flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR);
    VkResult result = INSTANCE(CreateInstance)(info, host, made);
    instance = *made;
    return result;
}

static VkResult CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *host, VkDevice *made) {
    VkLayerDeviceCreateInfo *link = (void *)info;
    do link = find_in_chain(link->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    while (link->function != VK_LAYER_LINK_INFO);
    next_device_proc = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    VkDeviceCreateInfo real = *info;
    const char *names[256];
    real.ppEnabledExtensionNames = names;
    real.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], VK_KHR_FRAGMENT_SHADING_RATE_EXTENSION_NAME) &&
            strcmp(info->ppEnabledExtensionNames[i], VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME))
            names[real.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR *rates = find_in_chain(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR), asked = {0};
    if (rates) {
        asked = *rates;
        rates->pipelineFragmentShadingRate = rates->attachmentFragmentShadingRate = VK_FALSE;
    }
    VkResult result = INSTANCE(CreateDevice)(gpu, &real, host, made);
    if (rates) *rates = asked;
    device = *made;
    is_lost = false;
    return result;
}

static VkResult GetPhysicalDeviceSurfaceFormatsKHR(VkPhysicalDevice gpu, VkSurfaceKHR surface, uint32_t *count, VkSurfaceFormatKHR *formats) {
    if (!has_quirk("no-srgb")) return INSTANCE(GetPhysicalDeviceSurfaceFormatsKHR)(gpu, surface, count, formats);
    *count = 1;
    if (formats) *formats = (VkSurfaceFormatKHR){VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR};
    return VK_SUCCESS;
}

static VkResult GetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice gpu, uint32_t family, VkSurfaceKHR surface, VkBool32 *can) {
    *can = !has_quirk("no-present");
    return VK_SUCCESS;
}

static VkResult CreateSwapchainKHR(VkDevice _, const VkSwapchainCreateInfoKHR *info, const VkAllocationCallbacks *host, VkSwapchainKHR *made) {
    note("swapchain %d", info->imageFormat);
    return DEVICE(CreateSwapchainKHR)(device, info, host, made);
}

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    if (unlink(quirk_path("lose-device")) == 0) is_lost = true;
    return is_lost ? VK_ERROR_DEVICE_LOST : DEVICE(QueueSubmit)(queue, count, submits, fence);
}

static VkResult QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    note("present");
    return DEVICE(QueuePresentKHR)(queue, info);
}

static VkResult CreatePipelineCache(VkDevice _, const VkPipelineCacheCreateInfo *info, const VkAllocationCallbacks *host, VkPipelineCache *made) {
    note("pipeline-cache %zu", info->initialDataSize);
    return DEVICE(CreatePipelineCache)(device, info, host, made);
}

// lavapipe has one type of memory, which stands for all three.
enum { GPU_MEMORY, BAR_MEMORY, CPU_MEMORY, MEMORY_TYPES };

static void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties *memory) {
    INSTANCE(GetPhysicalDeviceMemoryProperties)(gpu, memory);
    if (!has_quirk("small-bar")) return;
    VkFlags own = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, seen = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    *memory = (VkPhysicalDeviceMemoryProperties){
        MEMORY_TYPES, {{own, GPU_MEMORY}, {own | seen, BAR_MEMORY}, {seen | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, CPU_MEMORY}},
        MEMORY_TYPES, {{4ull << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {256 << 20, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {8ull << 30, 0}},
    };
}

static void GetBufferMemoryRequirements(VkDevice _, VkBuffer buffer, VkMemoryRequirements *needs) {
    DEVICE(GetBufferMemoryRequirements)(device, buffer, needs);
    if (has_quirk("small-bar")) needs->memoryTypeBits = (1 << MEMORY_TYPES) - 1;
}

static VkResult AllocateMemory(VkDevice _, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *host, VkDeviceMemory *made) {
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = 0;
    note("memory-%u %llu", info->memoryTypeIndex, (unsigned long long)info->allocationSize);
    return DEVICE(AllocateMemory)(device, &real, host, made);
}

static VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice gpu, const char *layer, uint32_t *count, VkExtensionProperties *found) {
    uint32_t room = found ? *count : UINT32_MAX;
    VkResult result = INSTANCE(EnumerateDeviceExtensionProperties)(gpu, layer, count, found);
    if (layer || !(has_quirk("shading-rate") || has_quirk("portability"))) return result;
    if (*count == room) return VK_INCOMPLETE;
    VkExtensionProperties rates = {VK_KHR_FRAGMENT_SHADING_RATE_EXTENSION_NAME, 2}, subset = {VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 1};
    if (found) found[*count] = has_quirk("portability") ? subset : rates;
    ++*count;
    return result;
}

static void GetPhysicalDeviceFeatures2(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2 *features) {
    INSTANCE(GetPhysicalDeviceFeatures2)(gpu, features);
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR *rates = find_in_chain(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR);
    if (rates) rates->pipelineFragmentShadingRate = rates->attachmentFragmentShadingRate = has_quirk("shading-rate");
    VkPhysicalDevicePortabilitySubsetFeaturesKHR *subset = find_in_chain(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR);
    if (subset) *subset = (VkPhysicalDevicePortabilitySubsetFeaturesKHR){subset->sType, subset->pNext, .mutableComparisonSamplers = VK_TRUE, .multisampleArrayImage = VK_TRUE};
}

static VkResult CreateXlibSurfaceKHR(VkInstance own, const void *info, const VkAllocationCallbacks *host, VkSurfaceKHR *made) {
    note("surface-on-main-thread %d", syscall(SYS_gettid) == getpid());
    return ((typeof(CreateXlibSurfaceKHR) *)next_instance_proc(own, "vkCreateXlibSurfaceKHR"))(own, info, host, made);
}

// The least that a GPU with these images may offer.
static void GetPhysicalDeviceProperties2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2 *properties) {
    INSTANCE(GetPhysicalDeviceProperties2)(gpu, properties);
    VkPhysicalDeviceFragmentShadingRatePropertiesKHR *rates = find_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_PROPERTIES_KHR);
    if (!rates) return;
    *rates = (VkPhysicalDeviceFragmentShadingRatePropertiesKHR){
        rates->sType, rates->pNext,
        .minFragmentShadingRateAttachmentTexelSize = {8, 8}, .maxFragmentShadingRateAttachmentTexelSize = {8, 8},
        .maxFragmentShadingRateAttachmentTexelSizeAspectRatio = 1, .maxFragmentSize = {2, 2}, .maxFragmentSizeAspectRatio = 2,
        .maxFragmentShadingRateCoverageSamples = 16, .maxFragmentShadingRateRasterizationSamples = VK_SAMPLE_COUNT_4_BIT,
    };
}

static void GetPhysicalDeviceFormatProperties2(VkPhysicalDevice gpu, VkFormat format, VkFormatProperties2 *properties) {
    INSTANCE(GetPhysicalDeviceFormatProperties2)(gpu, format, properties);
    if (format != VK_FORMAT_R8_UINT) return;
    VkFormatProperties3 *more = find_in_chain(properties, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3);
    properties->formatProperties.optimalTilingFeatures |= VK_FORMAT_FEATURE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
    if (more) more->optimalTilingFeatures |= VK_FORMAT_FEATURE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR;
}

static void CmdBeginRendering(VkCommandBuffer commands, const VkRenderingInfo *info) {
    VkRenderingInfo real = *info;
    if (find_in_chain(info, VK_STRUCTURE_TYPE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR)) {
        note("foveated");
        real.pNext = NULL;
    }
    DEVICE(CmdBeginRendering)(commands, &real);
}

static PFN_vkVoidFunction GetInstanceProcAddr(VkInstance, const char *);
static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice, const char *);

// The loader calls some functions by their older names, if the runtime has turned on the extension that had them.
#define OURS(function) if (!strcmp(name, "vk" #function) || !strcmp(name, "vk" #function "KHR")) return (PFN_vkVoidFunction)function

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name) {
    PFN_vkVoidFunction next = next_device_proc(device, name);
    if (!next) return NULL;
    OURS(GetDeviceProcAddr);
    OURS(CreateSwapchainKHR);
    OURS(QueueSubmit);
    OURS(QueuePresentKHR);
    OURS(CreatePipelineCache);
    OURS(GetBufferMemoryRequirements);
    OURS(AllocateMemory);
    OURS(CmdBeginRendering);
    return next;
}

static PFN_vkVoidFunction GetInstanceProcAddr(VkInstance instance, const char *name) {
    OURS(GetInstanceProcAddr);
    OURS(CreateInstance);
    OURS(CreateDevice);
    OURS(CreateXlibSurfaceKHR);
    OURS(GetPhysicalDeviceSurfaceFormatsKHR);
    OURS(GetPhysicalDeviceSurfaceSupportKHR);
    OURS(GetPhysicalDeviceMemoryProperties);
    OURS(EnumerateDeviceExtensionProperties);
    OURS(GetPhysicalDeviceFeatures2);
    OURS(GetPhysicalDeviceProperties2);
    OURS(GetPhysicalDeviceFormatProperties2);
    return next_instance_proc ? next_instance_proc(instance, name) : NULL;
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface) {
    interface->pfnGetInstanceProcAddr = GetInstanceProcAddr;
    interface->pfnGetDeviceProcAddr = GetDeviceProcAddr;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
